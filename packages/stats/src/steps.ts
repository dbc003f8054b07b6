import { isPrompt, type SessionEvent } from "@turnlog/events";

/** One request to a model, with its timing. */
export interface Step {
  seq: number;
  requestId?: string;
  model?: string;
  startedAt: number;
  firstTokenAt?: number;
  endedAt: number;
  hasUsage: boolean;
}

export interface StepState {
  /** As last configured. */
  model?: string;
  provider?: string;
  /** When the model could last have been asked. It stands in for a missing `step.started`. */
  readyAt?: number;
  last?: Step;
  /** Whether a reply with no `requestId` still belongs to the last step. */
  lastIsOpen: boolean;
  /** The steps since the last prompt. */
  byRequest: Map<string, Step>;
}

export function noSteps(): StepState {
  return { lastIsOpen: false, byRequest: new Map() };
}

/** Moves `state` past the event, and returns the step that the event belongs to, if it belongs to one. */
export function advanceSteps(state: StepState, event: SessionEvent): Step | undefined {
  switch (event.type) {
    case "session.configured":
      state.model = event.data.model ?? state.model;
      state.provider = event.data.provider ?? state.provider;
      return undefined;

    case "user.message":
    case "tool.result":
      state.readyAt = event.time;
      state.lastIsOpen = false;
      if (isPrompt(event)) state.byRequest.clear();
      return undefined;

    case "step.started":
      state.readyAt = event.time;
      return name(state, open(state, event), event.data);

    case "assistant.chunk": {
      const { offsets = [] } = event.data;
      const step = reply(state, event, event.data, event.time + (offsets.at(-1) ?? 0));
      step.firstTokenAt ??= event.time + (offsets[0] ?? 0);
      return step;
    }

    case "assistant.message":
      return event.data.local ? undefined : reply(state, event, event.data, event.time);

    case "tool.call":
      return event.data.requestId === undefined ? undefined : reply(state, event, event.data, event.time);

    case "usage.reported": {
      if (event.data.purpose !== undefined) return undefined;
      const step = find(state, event.data, state.last?.hasUsage === false) ?? open(state, event);
      step.hasUsage = true;
      return name(state, step, event.data);
    }

    default:
      return undefined;
  }
}

type Names = Pick<Step, "requestId" | "model">;

function reply(state: StepState, event: SessionEvent, names: Names, until: number): Step {
  const step = find(state, names, state.lastIsOpen) ?? open(state, event);
  step.endedAt = Math.max(step.endedAt, until);
  state.readyAt = step.endedAt;
  return name(state, step, names);
}

function find(state: StepState, { requestId }: Names, lastWillDo: boolean): Step | undefined {
  const known = requestId === undefined ? undefined : state.byRequest.get(requestId);
  const lastIsAnother = requestId !== undefined && state.last?.requestId !== undefined;
  return known ?? (lastWillDo && !lastIsAnother ? state.last : undefined);
}

function open(state: StepState, { seq, time }: SessionEvent): Step {
  const startedAt = Math.min(state.readyAt ?? time, time);
  state.last = { seq, model: state.model, startedAt, endedAt: time, hasUsage: false };
  state.lastIsOpen = true;
  return state.last;
}

function name(state: StepState, step: Step, { requestId, model }: Names): Step {
  step.model = model ?? step.model;
  step.requestId ??= requestId;
  if (requestId !== undefined) state.byRequest.set(requestId, step);
  return step;
}
