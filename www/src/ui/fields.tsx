import type { ComponentChildren } from "preact";

interface FieldProps {
  label: string;
  hint?: ComponentChildren;
  /** One `input`, `select` or `textarea`. */
  children: ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps) {
  return (
    <div class="field">
      <label>
        <span class="field-label">{label}</span>
        {children}
      </label>
      {hint && <p class="muted small">{hint}</p>}
    </div>
  );
}

interface SegmentedProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

/** A choice among a few, all in sight. */
export function Segmented<Value extends string>(props: SegmentedProps<Value>) {
  return (
    <div class="segmented" role="group" aria-label={props.label}>
      {(Object.keys(props.options) as Value[]).map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === props.value}
          onClick={() => props.onChange(option)}
        >
          {props.options[option]}
        </button>
      ))}
    </div>
  );
}
