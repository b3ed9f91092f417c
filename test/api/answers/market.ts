export const MARKET = `
market: inns
domain: hotels
items: { file: inns.csv, id: id, name: name }
reviews: { file: reviews.csv, item: inn, text: text }
segments: { file: searches.csv }
features:
  price: { type: numeric, better: lower, always: true }
  amenities: { type: categorical }
  staff: { type: opinion }
scope: { different: [owner], within: { price: 100% } }
portfolio: { owner: me }
`;

export const INNS = `id,name,price,amenities,owner
a/1,Anchor Inn,$100,wifi,me
b,Bell Inn,$80,wifi;pool,x
c,Crown Inn,$120,wifi;pool,y
d,=Dolphin\u001b[2J,,wifi;pool,z
e,Eagle Lodge,$90,wifi;pool,w
f,Fox Lodge,$110,wifi,me
`;

export const FILES = {
  "market.yaml": MARKET,
  "inns.csv": INNS,
  "reviews.csv": "inn,text\na/1,The staff were rude to us.\nb,The staff were very friendly.\nc,We loved the pool.\n",
  "searches.csv": "needs,customers\namenities=wifi,6\namenities=pool + price<=100,3\n",
};
