# A market for any city from Inside Airbnb (https://insideairbnb.com/get-the-data/). Put the city's detailed
# listings.csv (unpack listings.csv.gz) and its reviews.csv.gz beside this file, and upload it.
market: albany # any name will do
domain: rentals
items: { file: listings.csv, id: id, name: name, url: listing_url }
reviews: { file: reviews.csv.gz, item: listing_id, text: comments, id: id, date: date } # add `since: 2024-01-01` to read only recent ones

# Numbers are ranked within the city, so nothing here depends on its currency or its price level.
# Inside Airbnb leaves some columns empty in some cities: `optional` then drops the feature, and the report says so.
features:
  # What every guest settles before booking, and few mention afterwards.
  room_type: { type: categorical, always: true, fixed: true }
  price: { type: numeric, better: lower, always: true, optional: true } # the files write $ for every currency: add `unit: €` to show yours
  accommodates: { type: numeric, always: true, fixed: true, optional: true }
  minimum_nights: { type: numeric, better: lower, always: true, optional: true }

  bedrooms: { type: numeric, fixed: true, optional: true }
  bathrooms: { type: numeric, fixed: true, optional: true }
  amenities: { type: categorical, optional: true }

  # What guests say.
  location: { type: opinion, fixed: true }
  cleanliness: { type: opinion }
  host: { type: opinion }
  checkin: { type: opinion }
  comfort: { type: opinion }
  quiet: { type: opinion }
  value: { type: opinion }

scope:
  same: [room_type]
  different: [host_id]
  within: { price: 50% }
  near: { lat: latitude, lon: longitude, km: 5 }
  # where: [reviews>=1] # leaves out listings that are new or dormant

# portfolio: { host_id: 101 } # your own host id, for one table of all your listings
