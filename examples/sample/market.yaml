# Saltmere, a made-up seaside town. Copy this folder to start a market of your own.
market: sample
domain: hotels
items: { file: hotels.csv, id: id, name: name }
reviews: { file: reviews.csv, item: hotel, text: text, id: id, date: date, rating: rating }
segments: { file: searches.csv }

features:
  # Every guest minds the price, whether or not their review says so.
  price:
    type: numeric
    better: lower
    always: true
    demand: [[40, 1], [100, 0.8], [160, 0.5], [280, 0.2]] # [price, share of guests who would pay it]
  stars: { type: ordinal, levels: [1, 2, 3, 4, 5], always: true, fixed: true }
  beach: { type: numeric, column: minutes_to_beach, better: lower, range: [0, 60], unit: min, fixed: true, words: [beach] }
  breakfast: { type: binary, column: breakfast_included, words: [breakfast] }
  amenities: { type: categorical }
  location: { type: opinion, fixed: true }
  staff: { type: opinion }
  cleanliness: { type: opinion }
  comfort: { type: opinion }
  food: { type: opinion }
  value: { type: opinion }

# With this section, the closest rivals are the default ranking. Its factors need no settings here.
closest: {}

# A rival has another owner, a like price, and is in or near the town.
scope:
  different: [owner]
  within: { price: 80% }
  near: { lat: latitude, lon: longitude, km: 6 }

portfolio: { owner: Tidewater Inns }
