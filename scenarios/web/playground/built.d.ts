// What tools/site.sh builds, and bundle.js puts into the page.
declare module "built:engine.js" {
  export default function load(options: object): Promise<{
    stringToNewUTF8(text: string): number;
    UTF8ToString(address: number): string;
    _answer(request: number): number;
  }>;
}
declare module "*.txt" {
  const text: string;
  export default text;
}
