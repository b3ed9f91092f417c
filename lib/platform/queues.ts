export interface QueueSpec {
  /** Deliveries before a message goes to the dead-letter queue. */
  attempts: number;
}

export const QUEUES = {
  uploads: { attempts: 5 },
  parts: { attempts: 5 },
  builds: { attempts: 5 },
  jobs: { attempts: 5 },
  "job-parts": { attempts: 5 },
  runs: { attempts: 5 },
  crawls: { attempts: 5 },
  alerts: { attempts: 5 },
} satisfies Record<string, QueueSpec>;

export type QueueName = keyof typeof QUEUES;

export const QUEUE_NAMES = Object.keys(QUEUES) as QueueName[];
