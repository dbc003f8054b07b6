export { TurnlogSession } from "./session.ts";
