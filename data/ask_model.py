# /// script
# requires-python = ">=3.13"
# dependencies = ["pandas", "torch==2.13.0", "transformers==5.27.1"]
# ///
"""Generate llm_answers.csv.gz: a language model's answers about the sentences in reviews.csv.gz.

Run `uv run data/ask_model.py`. It downloads the model, about 1 GB, and takes about 15 minutes on
one core of a processor that supports bfloat16. Another processor may round differently, and so
change a few close answers. The prompts were fixed before any was scored on these sentences.
"""

from itertools import batched
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL_NAME, REVISION = "google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
REVIEW_COUNT, SEED, BATCH_SIZE, MAX_TOKENS = 200, 0, 32, 4
PROMPTS = {
    "plain": "Is this sentence from a review positive or negative? {text}",
    "swapped": "Is this sentence from a review negative or positive? {text}",
    "three_way": "Is this sentence from a review positive, negative or neutral? {text}",
    "bare": "{text} Positive or negative?",
    "tone": "{text} What is the tone of this sentence?",
    "yes_no": "{text} Is this sentence positive? Answer yes or no.",
    "praise": "{text} Does the writer praise the product? Answer yes or no.",
    "happy": "{text} Is the customer happy? Answer yes or no.",
}


def encode_first_tokens(tokenizer, words: list[str]) -> list[int]:
    """Return the first token ID of each of `words`, in lower case and capitalised."""
    return [tokenizer.encode(variant)[0] for word in words for variant in (word, word.capitalize())]


def query_model(model, tokenizer, template: str, texts: pd.Series) -> pd.DataFrame:
    """Return the greedy answer for each of `texts`, and the probability of a positive answer."""
    is_yes_no = "yes or no" in template
    positive_ids = encode_first_tokens(tokenizer, ["yes"] if is_yes_no else ["positive"])
    other_ids = encode_first_tokens(tokenizer, ["no"] if is_yes_no else ["negative", "neutral"])
    # Sorting by length minimises the padding in each batch, which saves most of the run time.
    texts = texts.sort_values(key=lambda column: column.str.len(), kind="stable")
    answers, probabilities = [], []
    for batch in batched(texts, BATCH_SIZE, strict=False):
        prompts = [template.format(text=text) for text in batch]
        result = model.generate(
            **tokenizer(prompts, padding=True, return_tensors="pt"),
            max_new_tokens=MAX_TOKENS,
            do_sample=False,
            output_logits=True,
            return_dict_in_generate=True,
        )
        answers += tokenizer.batch_decode(result.sequences, skip_special_tokens=True)
        token_probs = result.logits[0][:, positive_ids + other_ids].float().softmax(dim=1)
        probabilities += token_probs[:, : len(positive_ids)].sum(dim=1).tolist()
    return pd.DataFrame({"answer": answers, "probability": probabilities}, texts.index).sort_index()


if __name__ == "__main__":
    data_directory = Path(__file__).parent
    sentences = pd.read_csv(data_directory / "reviews.csv.gz")
    review_ids = np.random.default_rng(SEED).choice(
        sentences["review"].unique(), REVIEW_COUNT, False
    )
    sentences = sentences[sentences["review"].isin(review_ids)]

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(MODEL_NAME, revision=REVISION)
    model = AutoModelForSeq2SeqLM.from_pretrained(
        MODEL_NAME, revision=REVISION, dtype=torch.bfloat16
    )
    tables = []
    for name, template in PROMPTS.items():
        print(f"Asking the prompt {name} about {len(sentences):,} sentences", flush=True)
        rows = sentences[["review", "sentence"]].assign(prompt=name, template=template)
        tables.append(rows.join(query_model(model, tokenizer, template, sentences["text"])))
        # Save after each prompt, so that an interrupted run keeps its partial results.
        pd.concat(tables).to_csv(
            data_directory / "llm_answers.csv.gz",
            index=False,
            float_format="%.4f",
            lineterminator="\n",
            compression={"method": "gzip", "mtime": 0},
        )
