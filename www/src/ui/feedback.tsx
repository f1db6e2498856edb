/** Ways to say how things stand. */
import { CircleAlert, CircleCheck, type IconNode, Info, TriangleAlert } from "lucide";
import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

export type Tone = "info" | "success" | "warning" | "danger";

const TONE_ICONS = {
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Notice({ tone = "info", actions, children }: NoticeProps) {
  return (
    <div class="notice" data-tone={tone} role={tone === "danger" ? "alert" : undefined}>
      <Icon of={TONE_ICONS[tone]} />
      <div class="notice-text">{children}</div>
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

export function Badge(props: { tone?: Tone; title?: string; children: ComponentChildren }) {
  return (
    <span class="badge" data-tone={props.tone} title={props.title}>
      {props.children}
    </span>
  );
}

export function Empty(props: { icon: IconNode; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon of={props.icon} size={22} />
      <p class="empty-title">{props.title}</p>
      {props.children}
    </div>
  );
}

export function Spinner() {
  return <span class="spinner" aria-hidden="true" />;
}

export function Loading({ label = "Loading" }: { label?: string }) {
  return (
    <p class="loading row">
      <Spinner /> {label}…
    </p>
  );
}
