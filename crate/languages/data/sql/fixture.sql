-- The shop's tables.

-- What customers want.
CREATE TABLE IF NOT EXISTS shop."carts" (
  id integer PRIMARY KEY,
  owner text NOT NULL
);

CREATE INDEX carts_by_owner ON carts (owner);

create or replace function cart_count() returns integer as $$
begin
  return (select count(*) from carts);
end;
$$ language plpgsql;

INSERT INTO carts VALUES (1, 'nobody');
