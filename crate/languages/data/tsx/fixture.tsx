import { useState } from "react";

interface Props {
  limit: number;
}

/** Counts clicks. */
export function Counter({ limit }: Props) {
  const [count, setCount] = useState(0);
  const onClick = () => {
    setCount(Math.min(limit, count + 1));
  };
  return <button onClick={onClick}>{count}</button>;
}

export const Field = forwardRef<HTMLInputElement, Props>((props, ref) => (
  <input ref={ref} max={props.limit} />
));
