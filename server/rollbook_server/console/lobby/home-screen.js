/**
 * The web app manifest that puts a seat on the home screen. On iOS the icon starts with a storage
 * of its own, so its start address has to hold the token. The manifest is therefore made here, as
 * a blob, and no server, log or cache sees it.
 */
/** @import {Seat} from "./seats.js" */
import { linkTo } from "./seats.js";

/** There the icon shares the browser's storage, and Chrome has a service package the manifest. */
const IS_ANDROID = navigator.userAgent.includes("Android");
/** Only Safari has this, and it is true in a page that was opened from its icon. */
const IS_SAFARI_TAB = "standalone" in navigator && !navigator.standalone;

/** @type {HTMLLinkElement | undefined} */
let offered;

/** @param {Seat & {member: string, name: string, title: string}} seat */
export function offerToInstall({ session, member, token, name, title }) {
  const { origin } = location;
  const manifest = {
    id: `${origin}/?${new URLSearchParams({ session, member })}`,
    name: `${title} (${name})`,
    short_name: title,
    start_url: linkTo(origin, { session, member, ...(IS_ANDROID ? {} : { token }) }),
    scope: `${origin}/`,
    display: "standalone",
    background_color: "#3a1d17",
    theme_color: "#3a1d17",
    icons: [{ src: `${origin}/console/icon.png`, sizes: "512x512", type: "image/png", purpose: "any maskable" }],
  };
  const href = URL.createObjectURL(new Blob([JSON.stringify(manifest)], { type: "application/manifest+json" }));
  offered = Object.assign(document.createElement("link"), { rel: "manifest", href });
  document.head.append(offered);
}

/** @param {Seat | false} next the seat that this tab goes to, or false for the lobby */
export function withdrawOffer(next) {
  if (!offered) return;
  offered.remove();
  URL.revokeObjectURL(offered.href);
  offered = undefined;
  // Safari keeps a page's first manifest for good, and would install the seat that was left.
  if (!IS_SAFARI_TAB) return;
  if (next) history.replaceState(null, "", linkTo(location.origin, { session: next.session, token: next.token }));
  location.reload();
}
