/** An error's message. Its indented lines quote a formula and point at one letter of it. */
export function Message({ text }: { text: string }) {
  return text
    .split(/\n((?: {2}.*(?:\n|$))+)/)
    .map((part, place) => (place % 2 ? <pre key={place}>{part}</pre> : <p key={place}>{part}</p>));
}
