/* What made-up pages say. All of it is model-written. A `#` stands for an amount. */

const list = (text: string): string[] => text.trim().split(/\s*[|\n]\s*/);

/** Many names hold a word that elsewhere marks a saving, a limit or a button. */
export const NAMES = {
  goods:
    list(`Walnut desk lamp|Trail shoe 3|Phone 14 Pro Max|Linen shirt, navy|Oak shelf 80 cm|Cast iron pan|Rain jacket
    Wool socks (3 pack)|Extra long lead|Total care shampoo|Balance bike|Under desk tray|Espresso beans 1 kg|Air Max 90|Gift card
    The art of the garden|Yoga mat|Camera X200 body|New wave speaker|Value pack|Face cream 50 ml|Wall clock|Tent for two
    Kaffeemühle Classic|Chaise en rotin|Star lantern|4K monitor 27"|Travel mug with lid and straw, stainless steel, 450 ml
    Cordless drill|Desert boots|Pull over|eReader cover|Fan Mini|Router Max|Show jumping saddle|Duvet set|Credit card holder
    Get well hamper|Bonus pack|Delivery bag|Fee tracker|Spread knife|Save the date cards|Cart wheel|Used look jeans`),
  plans:
    list(`Basic|Plus|Premium|Solo|Growth|Scale|Max|Budget|Start Up|Essentials|Family|Agency|Enterprise|Lite|Standard
    Professional|Super saver|Extra|Team Max|Select|Hobby|Pay as you go|Value|Regular|Off peak|Total|Studio|Free`),
  dishes:
    list(`Onion soup|Fish and chips|Garlic bread|Caesar salad|Pad thai|Sunday roast|Flat white|Cheese board|Lamb curry
    Extra cheese|Special fried rice|Wiener Schnitzel|Crème brûlée|Apple pie|Eggs on toast|Soup of the day|House red|Burger
    Cut and blow dry|Deep tissue massage 60 min|Check-up|Oil change|Day ticket|Child under 12|Adult|Members|Full service|Nachos`),
  rooms: list(
    "Single room|Double room|Garden suite|Family room|Loft|Sea view twin|Cabin|Deluxe king|Dormitory bed|Penthouse",
  ),
};

export const WORDING = {
  descriptions: list(`For small teams that are growing|Everything you need to get going|with herbs, lemon and olive oil
    Served with rice and a side salad.|Our favourite, made fresh each day.|tomato, mozzarella, rocket|Best for individuals
    24 m², sleeps two|Hand finished in small batches|Advanced tools and support|Ideal for a weekend away.|A timeless classic`),
  sides: list(
    "with rice|on toast|tomato, basil and garlic|served warm|in a cream sauce|with herbs and lemon|for two to share",
  ),
  bullets:
    list(`Unlimited projects|5 users|Priority support|10 GB storage|Custom domain|API access|Cancel any time|Free wifi
    Saved reports|Daily backups|Single sign-on|Audit log|Machine washable|Two year guarantee`),
  prose:
    `the a of to and in for with that which is was are you we it can may will most people year project house plan team work
    time often about around than but when after each small good new typical budget usually pay spend London March`.split(
      /\s+/,
    ),
  badges: list(
    "Most popular|New|Sale|Best value|Bestseller|Recommended|Sold out|Quick view|Featured|4.5 stars|12 reviews|In stock",
  ),
  brands: list("Norland|Acme|Fjord & Co|Tessuto|Kiln|Brightway"),
  buttons: list(
    "Choose plan|Get started|Select|Buy now|Sign up|Book now|Try it free|View details|Learn more|Contact us",
  ),
  sections: list("Starters|Mains|Sides|Drinks|Treatments|Popular|Our range|Classics|Evening|Services"),
  suggestions: list(
    "You may also like|Related products|Customers also viewed|Recently viewed|Frequently bought together|Our picks|Shop the range",
  ),
  periods: [
    "/mo",
    "/month",
    " per month",
    " / month",
    " a month",
    "/year",
    " per user per month",
    " monthly",
    "/user/mo",
    "",
  ],
  formers: list("Was #|RRP #|List price: #|RRP: #|statt #|Originally #|Compare at #|UVP #"),
  currents: list("#|#|#|#|#|#|Now #|Price: #|From #|Only #|Our price: #|# incl. VAT|# each|Sale price #|Starting at #"),
  /** Beside a price. */
  extras:
    list(`Save #|You save: #|# off|-#|(#/kg)|# per 100 g|or 4 payments of #|Spread the cost from # a month|+ # shipping
    Delivery: #|Pay in 3 instalments of #|or # a month with finance|10x # sem juros|# deposit|+ # booking fee|Earn # cash back
    From #/month at 0% APR|Members pay #|Used from #|(# excl. VAT)|Add a 2 year warranty for #|Gift wrap #|# with code SPRING
    Trade in and get up to #|Free delivery over #|Shipping #|# / l|As low as #/mo with Affirm|Standard delivery #|or 12 x #
    From # a month|or #/mo for 24 months`),
  /** In a plan's list of what it includes. */
  allowances:
    list(`# credit included|Up to # in sales|# per extra seat|Setup fee: #|Includes # of usage|Save # a year|+ # per additional user
    # one-time fee|2.9% + # per transaction|Then # for each additional GB|Worth #`),
  /** Anywhere on a page. */
  notices:
    list(`Free shipping on orders over #|Get # off your first order|Gifts under #|Spend # and get a free tote|Subtotal: #|Total #
    We have donated # to local schools.|Sign up and win a # voucher|Free delivery from #|Minimum order #|Kostenloser Versand ab #
    Last year our customers saved # on average, and they tell us that it was easy.|A deposit of # is due when you book.|# saved
    The company raised #m in 2024.|Tickets were about # when we first opened, which seemed a lot.|Refer a friend and earn #|Under #
    Late cancellations are charged at #.|Salary: # a year|Over # raised|Orders above # ship free|You are # away from free shipping
    It comes to roughly # if the weather holds and nothing else breaks.|#+ in revenue|Average saving: #|Returns cost #|Up to # off
    Most people spend between # and more on this|Livraison offerte dès #|Cart #|A typical repair can run to # or more`),
};
