export { TurnlogSaver } from "./saver.ts";
