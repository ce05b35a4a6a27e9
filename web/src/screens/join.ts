import { go } from "../address";
import type { SignedIn, SignIn } from "../api.gen";
import { find } from "../dom";
import { faultText } from "../format";
import { json, Refused } from "../http";

/** Only a path of this studio is followed, whatever the link said. */
function proceed({ next }: SignedIn): void {
  const asked = new URLSearchParams(location.search).get("next") ?? "";
  go(/^\/[\w?]/.test(asked) ? asked : next);
}

function showResumeCode(student: SignedIn): void {
  const joined = find("#joined", HTMLElement);
  for (const form of document.forms) form.hidden = true;
  joined.hidden = false;
  find("output", HTMLOutputElement, joined).value = student.resumeCode ?? "";
  const start = find("button", HTMLButtonElement, joined);
  start.onclick = () => proceed(student);
  start.focus();
}

async function signIn(form: HTMLFormElement, asked: SignIn): Promise<void> {
  const button = find("button", HTMLButtonElement, form);
  button.disabled = true;
  try {
    const person = await json<SignedIn>("POST", "/api/session", asked);
    if (asked.name && person.resumeCode) showResumeCode(person);
    else proceed(person);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    find(".fault", HTMLElement, form).textContent = faultText(error.refusal);
    find("label", HTMLElement, form).hidden = false;
  }
  button.disabled = false;
}

for (const form of document.forms) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void signIn(form, Object.fromEntries(new FormData(form)) as SignIn);
  });
}

// The key is in the fragment, which reaches no server's log.
const key = new URLSearchParams(location.hash.slice(1)).get("key");
if (key) {
  history.replaceState(null, "", location.pathname + location.search);
  const form = document.querySelector<HTMLFormElement>("#resuming");
  if (form) await signIn(form, { code: key });
  else proceed(await json<SignedIn>("POST", "/api/session", { code: key } satisfies SignIn));
}
