// The bundler turns a puzzle file into its text.
declare module "*.puzzle" {
  const text: string;
  export default text;
}
