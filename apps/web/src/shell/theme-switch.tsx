import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const THEMES = [
  {
    name: "light",
    label: "Light theme",
    icon: "M5.2 8a2.8 2.8 0 1 0 5.6 0 2.8 2.8 0 1 0-5.6 0M8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1",
  },
  { name: "dark", label: "Dark theme", icon: "M14 9.6A6.2 6.2 0 1 1 6.4 2 5 5 0 0 0 14 9.6" },
  { name: "system", label: "System theme", icon: "M2 3h12v8H2zM5 14h6M8 11v3" },
];

export function ThemeSwitch(): JSX.Element {
  const [theme, setTheme] = useState(localStorage.getItem("theme") ?? "system");
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem("theme", theme);
  }, [theme]);

  return (
    <div class="segmented theme-switch">
      {THEMES.map(({ name, label, icon }) => (
        <button
          key={name}
          type="button"
          title={label}
          aria-label={label}
          aria-pressed={name === theme}
          onClick={() => setTheme(name)}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d={icon} />
          </svg>
        </button>
      ))}
    </div>
  );
}
