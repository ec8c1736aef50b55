// One message above the page, for what belongs to no panel, and one for a screen reader alone.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Action } from "./controls.tsx";

export type Offer = [label: string, act: () => void];

const notice = signal<{ text: string; offers: Offer[] } | null>(null);

export function notify(text: string, offers: Offer[] = []) {
  notice.value = text ? { text, offers } : null;
}

const announcement = signal("");

/** Has a screen reader say `text`. A live region must be on the page before its text is, which a panel's is not. */
export function useAnnouncement(text: string) {
  useEffect(() => {
    announcement.value = text;
    return () => {
      announcement.value = "";
    };
  }, [text]);
}

export const Announcer = () => (
  <p class="unseen" aria-live="polite">
    {announcement.value}
  </p>
);

export function Notice() {
  const close: Offer = ["Close", () => undefined];
  return (
    <div role="status">
      {notice.value && (
        <div class="notice">
          <p class={notice.value.text.includes("-->") ? "message quoting" : "message"}>{notice.value.text}</p>
          <div class="row">
            {[...notice.value.offers, close].map(([label, act]) => (
              <Action
                onClick={() => {
                  notice.value = null;
                  act();
                }}
              >
                {label}
              </Action>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}
