import { t } from "./i18n";

/** Writes a number to the given significant digits, shortened when it is very large or small. */
export function formatNumber(value: number | null | undefined, digits = 3): string {
  if (value == null) return "–";
  const size = Math.abs(value);
  const text =
    size !== 0 && (size < 1e-5 || size >= 1e15)
      ? Number(value.toPrecision(digits)).toExponential()
      : value.toLocaleString("en", {
          notation: size >= 1e4 ? "compact" : "standard",
          maximumSignificantDigits: size >= 1e3 && size < 1e4 ? Math.max(digits, 4) : digits,
        });
  return text.replace("K", "k").replaceAll("-", "−");
}

/** Says which way is better, if either is. */
export function formatBetter(better: string | undefined): string {
  if (!better) return "";
  return better === "higher" ? `↑ ${t("higher is better")}` : `↓ ${t("lower is better")}`;
}

export const nameOf = ({ id, title }: { id: string; title?: string }) => title || id;

export function formatShare(share: number): string {
  return `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;
}

/** Starts a clause with a capital, unless it starts with a name such as hinge.code. */
export function sentence(clause: string): string {
  return `${/^\S*[._]/.test(clause) ? clause : clause.charAt(0).toUpperCase() + clause.slice(1)}${fullStop()}`;
}

function fullStop(): string {
  return document.documentElement.lang === "en" ? "." : "。";
}

/** Says what is wrong and the fix, after the place if one is given. */
export function refusalText({ where, what, fix }: { where?: string; what: string; fix: string }): string {
  return `${where ? `${where}: ${what}${fullStop()}` : sentence(what)} ${sentence(fix)}`;
}

/** Says what is wrong and the fix, for showing at the place itself. */
export function faultText({ what, fix }: { what: string; fix: string }): string {
  return refusalText({ what, fix });
}

/** Uses as many digits as it takes to tell the ticks apart. */
export function tickLabels(ticks: number[]): string[] {
  for (let digits = 3; ; digits++) {
    const labels = ticks.map((tick) => formatNumber(tick, digits));
    if (digits === 8 || new Set(labels).size === labels.length) return labels;
  }
}
