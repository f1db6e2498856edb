/** Handing things to the user: clipboard and downloads. */
import { messageOf, toast } from "./messages";

/** Call it within a user's gesture: Safari lets only a promise of the text outlast that. */
export async function copyText(text: string | Promise<string>): Promise<boolean> {
  try {
    if (typeof text === "string") {
      await navigator.clipboard.writeText(text);
    } else {
      const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
      await Promise.all([
        blob,
        navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]),
      ]);
    }
    return true;
  } catch (error) {
    toast(`Nothing was copied. ${messageOf(error)}`);
    return false;
  }
}

export function download(file: File): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
