market: albany
domain: rentals
items: { file: listings.csv, id: id, name: name, url: listing_url }
reviews: { file: reviews.csv.gz, item: listing_id, text: comments, id: id, date: date }
features:
  price: { type: numeric, better: lower, always: true, optional: true }
  room_type: { type: categorical, always: true, fixed: true }
  accommodates: { type: numeric, fixed: true }
  amenities: { type: categorical, optional: true }
  location: { type: opinion, fixed: true }
  cleanliness: { type: opinion }
  host: { type: opinion }
  comfort: { type: opinion }
  value: { type: opinion }
scope:
  same: [room_type]
  different: [host_id]
  within: { price: 50% }
  near: { lat: latitude, lon: longitude, km: 5 }
