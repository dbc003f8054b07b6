import type { Context } from "hono";

/** Streams a file. Its first piece is awaited, so that most failures still get a status of their own. */
export async function download(
  context: Context,
  name: string,
  pieces: AsyncGenerator<string | Uint8Array>,
): Promise<Response> {
  let ready: IteratorResult<string | Uint8Array> | undefined = await pieces.next();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = ready ?? (await pieces.next());
      ready = undefined;
      if (done) controller.close();
      else controller.enqueue(typeof value === "string" ? Buffer.from(value) : value);
    },
    async cancel() {
      await pieces.return(undefined);
    },
  });
  if (context.req.method === "HEAD") await body.cancel();

  // Never a type that a browser would show: an exported page must not run in the viewer's origin.
  return context.body(body, 200, {
    "Content-Type": "application/octet-stream",
    "Content-Disposition": `attachment; filename="${name.replace(/[^\w.-]/g, "_")}"`,
  });
}
