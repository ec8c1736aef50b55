import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { type Job, type Request, start, type Status } from "./pool.ts";

export interface Work<J extends Job> extends Status<J> {
  stop: () => void;
}

/**
 * The status of a job that is started anew, after `delay` milliseconds, whenever one of `inputs` changes.
 * A status is kept with the request that it answers, so a late one is never shown for another.
 */
export function useJob<J extends Job>(job: J, make: () => Request<J> | null, inputs: unknown[], delay = 0): Work<J> {
  const order = useMemo(() => ({ request: make(), stop: (): void => undefined }), inputs);
  const [heard, hear] = useState<[typeof order, Status<J>]>();
  useLayoutEffect(() => {
    const { request } = order;
    if (request === null) return;
    let isWanted = true;
    const begin = () => {
      order.stop = start(job, request, (status) => {
        if (isWanted) hear([order, status]);
      });
    };
    // A timer would wait for the page to be painted.
    const timer = delay > 0 ? setTimeout(begin, delay) : void begin();
    return () => {
      isWanted = false;
      clearTimeout(timer);
      order.stop();
    };
  }, [order]);
  const status = heard?.[0] === order ? heard[1] : { running: order.request !== null };
  return {
    ...status,
    stop: () => {
      order.stop();
    },
  };
}
