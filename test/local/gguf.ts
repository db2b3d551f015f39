/** Writes tiny models that llama.cpp and Ollama really run, so that their tests download nothing. */

const ALIGNMENT = 32
const WIDTH = 32

const bytes = (array) => Buffer.from(array.buffer)
const u32 = (...numbers) => bytes(Uint32Array.from(numbers))
const u64 = (...numbers) => bytes(BigUint64Array.from(numbers, BigInt))
const f32 = (numbers) => bytes(Float32Array.from(numbers))
const text = (string) => Buffer.concat([u64(Buffer.byteLength(string)), Buffer.from(string)])
const aligned = (buffer) => Buffer.concat([buffer], Math.ceil(buffer.length / ALIGNMENT) * ALIGNMENT)

/** GGUF's type number and the encoder, for each kind of metadata. */
const KINDS = {
  uint: [4, u32],
  int: [5, u32],
  float: [6, (number) => f32([number])],
  boolean: [7, (flag) => Buffer.of(Number(flag))],
  string: [8, text],
}
const ARRAY = 9

/** A value is a string, a boolean, a whole number, or `{ float }` or `{ int }`; any of them may be a list. */
const encodeValue = (given) => {
  const [kind, value] = given.constructor === Object ? Object.entries(given)[0] : [typeof [given].flat()[0], given]
  const [type, encode] = KINDS[kind] ?? KINDS.uint
  return Array.isArray(value)
    ? [u32(ARRAY, type), u64(value.length), ...value.map((item) => encode(item))]
    : [u32(type), encode(value)]
}

/** Each tensor is its shape, innermost first, and a function from a column and a row to a weight. */
const gguf = (metadata, tensors) => {
  const head = [Buffer.from("GGUF"), u32(3), u64(Object.keys(tensors).length, Object.keys(metadata).length)]
  const pairs = Object.entries(metadata).flatMap(([key, value]) => [text(key), ...encodeValue(value)])
  const [index, data] = [[], []]
  let offset = 0
  for (const [name, [shape, weight = () => 0]] of Object.entries(tensors)) {
    const length = shape.reduce((product, size) => product * size)
    index.push(text(name), u32(shape.length), u64(...shape), u32(0), u64(offset))
    data.push(aligned(f32(Array.from({ length }, (_, at) => weight(at % shape[0], Math.floor(at / shape[0]))))))
    offset += data.at(-1).length
  }
  return Buffer.concat([aligned(Buffer.concat([...head, ...pairs, ...index])), ...data])
}

const prefixed = (prefix, record) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [prefix + key, value]))
const each = (names, tensor) => Object.fromEntries(names.map((name) => [name, tensor]))
const [ONES, ZEROS, SQUARE] = [[[WIDTH], () => 1], [[WIDTH]], [[WIDTH, WIDTH]]]

const END = "<|im_end|>"
const CONTROLS = ["<unk>", "<s>", END, "<|im_start|>"]
const BYTES = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`)
const TEMPLATE = `{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}${END}\n{% endfor %}<|im_start|>assistant\n`

/** After any other token, these follow in order of preference. The signs let it close JSON under a grammar. */
const PREFERRED = ["OK", "}", '"', ":", "{", "]", "7", END]

/**
 * A one-block `llama` whose attention is zero, so the last token alone picks the next. It answers "OK" or, if `endless`,
 * alternates "OK" and "." (Ollama breaks off a stream that repeats one token). Each word of `corpus` is one token.
 */
export const languageModel = ({ corpus = "", endless = false, context = 32_768 } = {}) => {
  const words = corpus.replaceAll(" ", "▁").match(/▁?[A-Za-z]+/g) ?? []
  // The tokenizer builds a word by joining pieces, so each start of it must be a token too.
  const pieces = new Set(words.flatMap((word) => Array.from(word, (_, end) => word.slice(0, end + 1))))
  const tokens = [...new Set([...CONTROLS, ...BYTES, ...PREFERRED, "▁", ".", ...pieces])]
  const afterOk = endless ? ["."] : [END, '"']
  const logit = (order, token) => (order.includes(token) ? 8 * (order.length - order.indexOf(token)) : 0)
  return gguf(
    {
      "general.architecture": "llama",
      ...prefixed("llama.", {
        context_length: context,
        embedding_length: WIDTH,
        feed_forward_length: WIDTH,
        block_count: 1,
        "attention.head_count": 1,
        "attention.head_count_kv": 1,
        "attention.layer_norm_rms_epsilon": { float: 1e-5 },
        "rope.dimension_count": WIDTH,
      }),
      "tokenizer.chat_template": TEMPLATE,
      ...prefixed("tokenizer.ggml.", {
        model: "llama",
        tokens,
        scores: { float: tokens.map((token) => token.length) },
        token_type: { int: tokens.map((token) => (CONTROLS.includes(token) ? 3 : BYTES.includes(token) ? 6 : 1)) },
        bos_token_id: tokens.indexOf("<s>"),
        eos_token_id: tokens.indexOf(END),
        // With the prefix, llama-server cannot compile a grammar.
        add_space_prefix: false,
      }),
    },
    {
      "token_embd.weight": [[WIDTH, tokens.length], (column, row) => Number(column === Number(tokens[row] === "OK"))],
      "output.weight": [
        [WIDTH, tokens.length],
        (column, row) => logit([PREFERRED, afterOk][column] ?? [], tokens[row]),
      ],
      ...each(["output_norm.weight", "blk.0.attn_norm.weight", "blk.0.ffn_norm.weight"], ONES),
      ...each(
        ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"].map(
          (name) => `blk.0.${name}.weight`,
        ),
        SQUARE,
      ),
    },
  )
}

const [SIDE, PATCH] = [336, 14]
export const TOKENS_PER_PICTURE = (SIDE / PATCH) ** 2

/** A LLaVA projector of zeros, which makes the model above take pictures. */
export const projector = () => {
  const inBlocks = (...names) => [0, 1].flatMap((block) => names.map((name) => `v.blk.${block}.${name}`))
  const linear = ["mm.0", "mm.2", ...inBlocks("attn_q", "attn_k", "attn_v", "attn_out", "ffn_up", "ffn_down")]
  const norms = ["v.pre_ln", ...inBlocks("ln1", "ln2")]
  return gguf(
    {
      "general.architecture": "clip",
      "general.type": "projector",
      ...prefixed("clip.", { has_vision_encoder: true, has_llava_projector: true, projector_type: "mlp" }),
      ...prefixed("clip.vision.", {
        image_size: SIDE,
        patch_size: PATCH,
        embedding_length: WIDTH,
        feed_forward_length: WIDTH,
        projection_dim: WIDTH,
        block_count: 2,
        "attention.head_count": 1,
        "attention.layer_norm_epsilon": { float: 1e-5 },
        image_mean: { float: [0.5, 0.5, 0.5] },
        image_std: { float: [0.5, 0.5, 0.5] },
      }),
    },
    {
      "v.class_embd": ZEROS,
      "v.patch_embd.weight": [[PATCH, PATCH, 3, WIDTH]],
      "v.position_embd.weight": [[WIDTH, TOKENS_PER_PICTURE + 1]],
      ...each(
        linear.map((name) => `${name}.weight`),
        SQUARE,
      ),
      ...each(
        norms.map((name) => `${name}.weight`),
        ONES,
      ),
      ...each(
        [...linear, ...norms].map((name) => `${name}.bias`),
        ZEROS,
      ),
    },
  )
}
