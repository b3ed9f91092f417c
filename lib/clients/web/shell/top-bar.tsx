import { Link, useLocation } from "wouter";
import { Button } from "../parts/controls.tsx";
import { Icon, Logo } from "../parts/icon.tsx";
import { Badge } from "../parts/page.tsx";
import { chooseTheme, theme } from "../parts/theme.ts";
import { signOut } from "../session.ts";

const SECTIONS = [
  { href: "/", text: "Markets", paths: /^\/($|markets|new-market)/ },
  { href: "/watches", text: "Watches", paths: /^\/(watches|new-watch|compare-sites)/ },
];

export function TopBar({ isReadOnly }: { isReadOnly: boolean }) {
  const [path] = useLocation();
  const other = theme.use() === "dark" ? "light" : "dark";
  return (
    <header className="top-bar">
      <div>
        <Link href="/" className="brand" aria-label="Compset">
          <Logo />
          <span>Compset</span>
        </Link>
        <nav aria-label="Sections">
          {SECTIONS.map(({ href, text, paths }) => (
            <Link key={href} href={href} aria-current={paths.test(path)}>
              {text}
            </Link>
          ))}
        </nav>
        {isReadOnly && <Badge>Read only</Badge>}
        <button
          type="button"
          className="icon-button"
          aria-label={`Use ${other} colours`}
          onClick={() => chooseTheme(other)}
        >
          <Icon name={other === "dark" ? "moon" : "sun"} />
        </button>
        <Button kind="quiet" onClick={() => signOut()}>
          Sign out
        </Button>
      </div>
    </header>
  );
}
