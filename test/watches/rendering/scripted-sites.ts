import { build } from "esbuild";
import { inPackage } from "../../../lib/platform/package-root.ts";
import { json } from "../crawler/site.ts";

export const script = (body) => ({ headers: { "content-type": "text/javascript" }, body });
export { json };

/** A page that has nothing until its script has run. The script writes with `show`. */
export const shell = (code, head = "") =>
  `<!doctype html><title>Potters</title>${head}<div id="root"></div>
  <script type="module">const show = (html) => root.insertAdjacentHTML("beforeend", html); ${code}</script>`;

const SHOP = `
  import { useEffect, useState } from "react";
  import { createRoot } from "react-dom/client";

  function Shop() {
    const [products, setProducts] = useState();
    useEffect(() => void fetch("/api/products").then((reply) => reply.json()).then(setProducts), []);
    if (!products) return <p>Loading…</p>;
    return (
      <main>
        <h1>Pots for every day</h1>
        {Object.entries(products).map(([name, price]) => (
          <article key={name} style={{ display: "inline-block", margin: 16 }}>
            <img src="/pot.svg" width="160" height="160" alt="" />
            <h2>{name}</h2>
            <p>€{price.toFixed(2)}</p>
            <button>Add to cart</button>
          </article>
        ))}
      </main>
    );
  }
  createRoot(document.getElementById("root")).render(<Shop />);`;

/** The routes of a made-up shop in React, which takes its products and their prices from /api/products. */
export async function reactShop(products) {
  const { outputFiles } = await build({
    stdin: { contents: SHOP, loader: "jsx", resolveDir: inPackage() },
    jsx: "automatic",
    bundle: true,
    minify: true,
    write: false,
  });
  return {
    "/": '<!doctype html><title>Potters</title><div id="root"></div><script src="/shop.js"></script>',
    "/shop.js": script(outputFiles[0].text),
    "/api/products": json(products),
    "/pot.svg": {
      headers: { "content-type": "image/svg+xml" },
      body: '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="teal"/></svg>',
    },
  };
}
