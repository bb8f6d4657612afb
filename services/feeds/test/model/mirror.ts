import { Code } from '@connectrpc/connect';
import { startReceiver } from '@freshet/testkit';

/** The items that a consumer holds after applying each message. */
export class Mirror {
  items = new Map();

  apply({ removedItemIds, removedFeedLinkIds, markedReadFeedLinkIds, items, updatedItems }) {
    for (const [id, item] of this.items) {
      if (removedItemIds.includes(id) || removedFeedLinkIds.includes(item.feedLinkId)) this.items.delete(id);
      else if (markedReadFeedLinkIds.includes(item.feedLinkId)) this.items.set(id, { ...item, read: true });
    }
    for (const item of [...items, ...updatedItems]) this.items.set(item.id, item);
  }
}

/** A mirror that a stream keeps, and that can be away for a while. */
export class StreamMirror extends Mirror {
  failure;
  #cursor = '';
  #connection;

  constructor(
    readonly feeds,
    readonly selection,
  ) {
    super();
  }

  connect() {
    if (this.#connection) return;
    this.#connection = new AbortController();
    void this.#follow(this.#connection.signal);
  }

  disconnect() {
    this.#connection?.abort();
    this.#connection = undefined;
  }

  async #follow(signal) {
    try {
      const request = { ...this.selection, cursor: this.#cursor, fromStart: !this.#cursor };
      for await (const message of this.feeds.watchFeeds(request, { signal })) {
        if (signal.aborted) return;
        this.apply(message);
        this.#cursor = message.cursor;
      }
    } catch (error) {
      if (signal.aborted) return;
      if (error.code !== Code.OutOfRange) this.failure = error;
      else {
        this.items.clear();
        this.#cursor = '';
        await this.#follow(signal);
      }
    }
  }
}

/** A mirror that a webhook keeps. It is away while the webhook is paused. */
export class WebhookMirror extends Mirror {
  #applied = new Set();

  constructor(
    readonly webhooks,
    readonly selection,
  ) {
    super();
  }

  async start() {
    const receiver = await startReceiver();
    receiver.answer = ({ id, data }) => {
      if (!this.#applied.has(id)) this.apply(data);
      this.#applied.add(id);
    };
    const { webhook } = await this.webhooks.createWebhook({ ...this.selection, url: receiver.url, fromStart: true });
    this.webhookId = webhook.id;
  }

  connect() {
    return this.webhooks.updateWebhook({ webhookId: this.webhookId, paused: false });
  }

  disconnect() {
    return this.webhooks.updateWebhook({ webhookId: this.webhookId, paused: true });
  }
}
