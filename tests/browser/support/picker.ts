/**
 * Stands in for the two dialogs that a headless run cannot click: the folder picker and the
 * permission prompt. The handle is a real one, of a folder in the origin's private file system, so
 * it is stored, compared and read as any other, and outlasts a restart.
 */
import type { Page } from "@playwright/test";

export interface Replies {
  /** The path of the folder to pick, or null to close the picker. */
  pick?: string | null;
  permission?: "granted" | "denied";
}

/** Call it before the page loads. As after a restart, no folder may be read until it is allowed. */
export async function standInForDialogs(page: Page): Promise<void> {
  await page.addInitScript(() => {
    let state: PermissionState = "prompt";
    const replies = () => {
      if (!navigator.userActivation.isActive) throw new DOMException("no gesture", "SecurityError");
      return Reflect.get(globalThis, "replies") as Replies;
    };
    const showDirectoryPicker = async () => {
      const { pick } = replies();
      if (!pick) throw new DOMException("closed", "AbortError");
      let folder = await navigator.storage.getDirectory();
      for (const name of pick.split("/")) folder = await folder.getDirectoryHandle(name);
      state = "granted";
      return folder;
    };
    Object.assign(globalThis, { showDirectoryPicker });
    Object.assign(FileSystemHandle.prototype, {
      queryPermission: async () => state,
      requestPermission: async () =>
        state === "granted" ? state : (state = replies().permission!),
    });
    const list = Reflect.get(FileSystemDirectoryHandle.prototype, "values") as () => unknown;
    Object.assign(FileSystemDirectoryHandle.prototype, {
      values() {
        if (state !== "granted") throw new DOMException("not allowed", "NotAllowedError");
        return list.call(this);
      },
    });
  });
}

/** Says what the user will do in the next dialog. */
export async function reply(page: Page, replies: Replies): Promise<void> {
  await page.evaluate((replies) => void Object.assign(globalThis, { replies }), replies);
}

/** Writes files into a folder that can be picked. */
export async function writePickable(page: Page, folder: string, files: object): Promise<void> {
  await page.evaluate(
    async ({ folder, files }) => {
      for (const [path, text] of Object.entries(files)) {
        const names = `${folder}/${path}`.split("/");
        const name = names.pop()!;
        let place = await navigator.storage.getDirectory();
        for (const name of names) place = await place.getDirectoryHandle(name, { create: true });
        const file = await (await place.getFileHandle(name, { create: true })).createWritable();
        await file.write(text);
        await file.close();
      }
    },
    { folder, files },
  );
}
