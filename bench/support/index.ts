import { join } from "node:path";
import { Profile, test } from "../../tests/browser/support";
import { Lab } from "./lab";
import { Tab } from "./tab";

interface Fixtures {
  lab: Lab;
  /** Closes the browser of the last call, and opens Dowse in a new one: with a new profile, or that call's. */
  freshTab: (options?: { sameProfile: boolean }) => Promise<Tab>;
}

export const scenario = test.extend<Fixtures>({
  lab: async ({ page }, use) => {
    const lab = await new Lab(page).open();
    await use(lab);
    await lab.close();
  },
  freshTab: async ({ site, scratch }, use) => {
    let [count, close] = [0, async () => {}];
    await use(async (options) => {
      await close();
      if (!options?.sameProfile) count++;
      const profile = new Profile(join(scratch, `profile-${count}`));
      const tab = await Tab.open(profile, site.url);
      close = () => (tab.stop(), profile.close());
      return tab;
    });
    await close();
  },
});
