export const article = (title: string, text: string, ...links: string[]) =>
  `<title>${title}</title><main><h1>${title}</h1><p>${text}</p>${links.map((link) => `<a href="${link}"></a>`).join("")}</main>`;

export const product = (name: string, price: number) =>
  `${article(name, `The ${name} is fired twice in our own kiln.`)}<script type="application/ld+json">${JSON.stringify({
    "@type": "Product",
    name,
    offers: { sku: name, price, priceCurrency: "EUR" },
  })}</script>`;

/** A made-up shop. */
export const shop = () => ({
  "/": article("Pottery", "We throw plates and bowls by hand.", "/mug", "/about"),
  "/mug": product("mug", 14.5),
  "/about": article("About", "Our studio opens on Mondays."),
});
