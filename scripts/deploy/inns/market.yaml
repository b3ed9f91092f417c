# A made-up market, for the check that ends a deployment.
market: inns
items: { file: inns.csv, id: id, name: name }
reviews: { file: reviews.csv, item: inn, text: text }
features:
  price: { type: numeric, better: lower, always: true }
  staff: { type: opinion }
  breakfast: { type: opinion }
