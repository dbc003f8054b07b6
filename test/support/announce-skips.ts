import { browserPath } from "../../scripts/browser.js";

/** A count of skipped tests is easy to miss, so the run ends by saying why. */
export function teardown() {
  if (!browserPath)
    console.warn("The viewer was NOT tested in a browser: install Chromium, or set TURNLOG_BROWSER.");
}
