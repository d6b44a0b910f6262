// A phone with a passkey of its own, from Chromium's virtual authenticator.

import type { Page } from "playwright-core";
import { press } from "./person.ts";

export async function addAuthenticator(phone: Page) {
  const session = await phone.context().newCDPSession(phone);
  await session.send("WebAuthn.enable");
  const { authenticatorId } = await session.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  return {
    /** When it does not, the browser ends the prompt as if it had been cancelled. */
    recognisesItsOwner: (isUserVerified: boolean) =>
      session.send("WebAuthn.setUserVerified", { authenticatorId, isUserVerified }),
  };
}

export const passkeyButton = (phone: Page) => phone.locator("button[data-options]");

export async function addPasskey(phone: Page, webUrl: string, name: string): Promise<void> {
  await phone.goto(new URL("/settings/passkeys", webUrl).href);
  await phone.locator("#name").fill(name);
  await press(passkeyButton(phone));
}

/** From the sign-in page to wherever the person was going. */
export async function signInWithPasskey(phone: Page): Promise<void> {
  await press(phone.locator("a[href^='/sign-in/passkey']"));
  await press(passkeyButton(phone));
}
