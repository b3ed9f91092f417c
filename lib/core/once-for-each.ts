/** Gives each owner, such as a store, a value of its own. It is made at the first call, and lasts as long as the owner. */
export function onceForEach<Value>(make: () => Value): (owner: object) => Value {
  const values = new WeakMap<object, Value>();
  return (owner) => {
    const value = values.get(owner) ?? make();
    values.set(owner, value);
    return value;
  };
}
