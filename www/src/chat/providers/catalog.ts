/** Every provider. The ids are stored in settings and conversations. */
import { countAmong, field, listAt } from "./json";
import { streamWithSdk } from "./sdk";
import type { ListedModel, Provider } from "./types";

const bearer = (key: string): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {};

/** The names that servers give to a model's context window. OpenAI and DeepSeek give none. */
const WINDOW_FIELDS = [
  ["max_input_tokens"], // Anthropic
  ["inputTokenLimit"], // Gemini
  ["top_provider", "context_length"], // OpenRouter
  ["context_length"], // OpenRouter, Together
  ["context_window"], // Groq
  ["max_model_len"], // vLLM
  ["max_context_length"], // Mistral
  ["meta", "n_ctx"], // llama.cpp
];

function listed(models: unknown[], nameField: string): ListedModel[] {
  return models.flatMap((model) => {
    const name = field(model, nameField);
    const window = countAmong(WINDOW_FIELDS.map((path) => path.reduce(field, model)));
    return typeof name === "string" ? [{ name, window }] : [];
  });
}

const OPENAI_MODELS: Provider["models"] = {
  path: "/models",
  read: (body) => listed(Array.isArray(body) ? body : listAt(body, "data"), "id"),
};

/** For a provider that is silent while the model loads, reads or reasons. */
const SLOW_START_SECONDS = 300;

/** Without a cap OpenRouter wants credit for the longest answer that the model could give. */
const OPENROUTER_OUTPUT_TOKENS = 16_384;

const FROM_A_BROWSER = { "anthropic-dangerous-direct-browser-access": "true" };

export const PROVIDERS: Record<string, Provider> = {
  ollama: {
    name: "Ollama",
    baseUrl: "http://localhost:11434",
    needsKey: false,
    async *stream(request, connection, fetch) {
      const { streamFromOllama } = await import("./ollama");
      yield* streamFromOllama(request, connection, fetch, bearer(connection.key));
    },
    headers: bearer,
    models: {
      path: "/api/tags",
      read: (body) => listed(listAt(body, "models"), "name"),
      describe: {
        path: "/api/show",
        window(body) {
          const info = field(body, "model_info");
          const family = String(field(info, "general.architecture"));
          return countAmong([field(info, `${family}.context_length`)]);
        },
      },
    },
    patienceSeconds: SLOW_START_SECONDS,
    // A request that is given up is read again from its start.
    slowestReading: 20,
    embeddings: true,
  },

  deepseek: {
    name: "DeepSeek",
    baseUrl: "https://api.deepseek.com",
    needsKey: true,
    stream: streamWithSdk(async (model, settings) => {
      const { createDeepSeek } = await import("@ai-sdk/deepseek");
      return createDeepSeek(settings)(model);
    }),
    headers: bearer,
    models: OPENAI_MODELS,
  },

  openai: {
    name: "OpenAI",
    baseUrl: "https://api.openai.com/v1",
    needsKey: true,
    // The newer models take tools through the Responses API alone. It keeps requests unless told.
    stream: streamWithSdk(
      async (model, settings) => {
        const { createOpenAI } = await import("@ai-sdk/openai");
        return createOpenAI(settings).responses(model);
      },
      {
        // Requests with one key go to the machine that has cached their start.
        providerOptions: { openai: { store: false, promptCacheKey: "dowse" } },
        strictTools: false,
      },
    ),
    patienceSeconds: SLOW_START_SECONDS,
    headers: bearer,
    models: OPENAI_MODELS,
    embeddings: true,
  },

  anthropic: {
    name: "Anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    needsKey: true,
    stream: streamWithSdk(
      async (model, settings) => {
        const { createAnthropic } = await import("@ai-sdk/anthropic");
        return createAnthropic({ ...settings, headers: FROM_A_BROWSER })(model);
      },
      { marksCache: () => true },
    ),
    headers: (key) => ({ "x-api-key": key, "anthropic-version": "2023-06-01", ...FROM_A_BROWSER }),
    models: { ...OPENAI_MODELS, path: "/models?limit=1000" },
  },

  gemini: {
    name: "Gemini",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    needsKey: true,
    stream: streamWithSdk(async (model, settings) => {
      const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
      return createGoogleGenerativeAI(settings)(model);
    }),
    patienceSeconds: SLOW_START_SECONDS,
    headers: (key) => ({ "x-goog-api-key": key }),
    models: {
      path: "/models?pageSize=1000",
      read(body) {
        const chatModels = listAt(body, "models").filter((model) =>
          listAt(model, "supportedGenerationMethods").includes("generateContent"),
        );
        return listed(chatModels, "name").map(({ name, window }) => ({
          name: name.replace(/^models\//, ""),
          window,
        }));
      },
    },
  },

  openrouter: {
    name: "OpenRouter",
    baseUrl: "https://openrouter.ai/api/v1",
    needsKey: true,
    stream: streamWithSdk(
      async (model, settings) => {
        const { createOpenRouter } = await import("@openrouter/ai-sdk-provider");
        return createOpenRouter({ ...settings, compatibility: "strict" }).chat(model);
      },
      {
        maxOutputTokens: OPENROUTER_OUTPUT_TOKENS,
        marksCache: (model) => /^~?anthropic\//.test(model),
        guessesEnding: true,
      },
    ),
    headers: bearer,
    models: OPENAI_MODELS,
  },

  "openai-compatible": {
    name: "OpenAI-compatible",
    baseUrl: "",
    needsKey: false,
    stream: streamWithSdk(async (model, settings) => {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      // The library files Gemini's signatures under this name, and looks for them under `google`.
      return createOpenAICompatible({ ...settings, name: "google", includeUsage: true })(model);
    }),
    headers: bearer,
    models: OPENAI_MODELS,
    embeddings: true,
  },
};

export function providerOf(id: string): Provider {
  const provider = Object.hasOwn(PROVIDERS, id) ? PROVIDERS[id] : undefined;
  if (!provider) throw new Error(`This version of Dowse does not know the provider “${id}”.`);
  return provider;
}

export function providerName(id: string): string {
  return PROVIDERS[id]?.name ?? id;
}
