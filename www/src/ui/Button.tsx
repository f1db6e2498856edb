import type { IconNode } from "lucide";
import type { ComponentProps } from "preact";
import { classes } from "./classes";
import { Icon } from "./Icon";

export type ButtonProps = Omit<ComponentProps<"button">, "class" | "icon"> & {
  variant?: "primary" | "quiet" | "danger";
  small?: boolean;
  icon?: IconNode;
  class?: string;
};

export function Button({ variant, small, icon, class: more, children, ...rest }: ButtonProps) {
  return (
    <button type="button" class={classes("button", variant, small && "small", more)} {...rest}>
      {icon && <Icon of={icon} size={small ? 14 : 16} />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  class: more,
  ...rest
}: ButtonProps & { icon: IconNode; label: string }) {
  return (
    <Button
      variant="quiet"
      class={classes("square", more)}
      aria-label={label}
      title={label}
      {...rest}
    />
  );
}
