interface Schema {
  $ref?: string;
  examples?: unknown[];
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema | Schema[];
  minItems?: number;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
}

const DEEPEST = 20;

/** A value for a JSON Schema: its first example, or else the least that its common keywords allow. */
export function sampleOf(given: unknown): unknown {
  const root: Schema = Object(given);

  function sample(schema: Schema = {}, depth = 0): unknown {
    if (depth > DEEPEST) return null;
    const inner = (part?: Schema) => sample(part, depth + 1);
    const stated = [schema.examples?.[0], schema.const, schema.enum?.[0], schema.default].find(
      (value) => value !== undefined,
    );
    if (stated !== undefined) return stated;
    if (schema.$ref) return inner(lookUp(root, schema.$ref));
    const { anyOf = [], oneOf = [], allOf = [], ...own } = schema;
    const parts = [...allOf, ...anyOf.slice(0, 1), ...oneOf.slice(0, 1)];
    if (parts.length > 0)
      return inner(parts.map((part) => (part.$ref ? lookUp(root, part.$ref) : part)).reduce(merge, own));
    const { type = schema.properties ? "object" : "string", items } = schema;
    switch ([type].flat()[0]) {
      case "object":
        return Object.fromEntries(
          (schema.required ?? []).map((key) => [key, inner(schema.properties?.[key])]),
        );
      case "array":
        return Array.from({ length: schema.minItems ?? 0 }, (_, at) =>
          inner(Array.isArray(items) ? items[at] : items),
        );
      case "integer":
      case "number":
        return numberIn(schema);
      case "boolean":
        return false;
      case "null":
        return null;
      default:
        return "A rehearsal".padEnd(schema.minLength ?? 0, ".").slice(0, schema.maxLength);
    }
  }

  return sample(root);
}

function lookUp(root: Schema, reference: string): Schema {
  const keys = reference.split("/").slice(1);
  return keys.reduce((part, key) => Object(Reflect.get(part, key)), root);
}

function merge(one: Schema, other: Schema): Schema {
  const required = [...(one.required ?? []), ...(other.required ?? [])];
  const properties = (one.properties || other.properties) && { ...one.properties, ...other.properties };
  return { ...one, ...other, required, properties };
}

function numberIn({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Schema): number {
  const least = minimum ?? (exclusiveMinimum === undefined ? -Infinity : Math.floor(exclusiveMinimum) + 1);
  const most = maximum ?? (exclusiveMaximum === undefined ? Infinity : Math.ceil(exclusiveMaximum) - 1);
  if (least > most) return ((exclusiveMinimum ?? least) + (exclusiveMaximum ?? most)) / 2;
  return Math.min(Math.max(0, least), most);
}
