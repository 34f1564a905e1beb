/** What went wrong, in words for someone who has never seen the API. */
import { RollbookError } from "/client/index.js";
import { label } from "./words.js";

/** Something that the person at the table can put right. */
export class Mistake extends Error {}

/** A failure that has been shown in a place of its own, or needs no telling. */
export class Handled extends Mistake {}

/** @param {unknown} error */
export function explain(error) {
  if (error instanceof Mistake) return error.message;
  if (error instanceof RollbookError) {
    if (error.code === "bad_host_key") return "That is not this server’s host key.";
    return (
      error.message
        // A form already shows which arguments its command takes.
        .replace(/ [A-Z]\w+ takes (\w+, )*\w+\.$/, "")
        .replace(/Send `accept_dropped: true`/, "Tick `accept_dropped`")
        .replace(/`(?:\$\.)?([a-z_]+)(?:: true)?`/g, (_, name) => `“${label(name)}”`)
    );
  }
  reportError(error);
  return `The console is at fault: ${error}. Reloading the page loses nothing of the game.`;
}
