/** The sessions that a prompt mentions as `@session:ID`, each once. */
export function mentionsIn(text: string): string[] {
  const mentions = [...text.matchAll(/(?<![\w@])@session:([\w-]*\w)/gi)];
  return [...new Set(mentions.map(([, session = ""]) => session))];
}
