declare module "*.yaml" {
  const text: string;
  export default text;
}

/** The bytes that a worker fetches as it starts. The build fills this in. */
declare const ENGINE_BYTES: number;
