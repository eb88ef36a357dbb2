title: "spacy-coherence"
description: >-
  Adapt the coherence models to your own texts, train an essay rater, package the result, and
  rebuild or measure the bundled weights. Run a workflow with `python -m spacy project run NAME`,
  and change a variable with `python -m spacy project run NAME . --vars.train my_texts`.

vars:
  name: "coherence_domain"
  version: "0.1.0"
  config: "configs/domain.cfg"
  # Well-written texts or a treebank: a file or folder of any kind that the commands read.
  train: "assets/essays"
  dev: "assets/trees.mrg"
  # Rated essays.
  ratings: "assets/class.csv"
  text_column: "text"
  rating_column: "rating"
  # Where the public corpora go, and a folder that may already hold them as NAME/ or NAME.tar.xz.
  corpora: "assets/corpora"
  local: "assets"
  work: "training/weights"
  steps: 9000
  reader_steps: 3200
  start: "--no-warm-start"

directories: ["training", "metrics", "packages"]

# The public corpora and their checksums are in scripts/corpora.json; the fetch-* commands get them.
assets:
  - dest: "assets/essays"
    checksum: "b836aaa051fde5f8cb5ce2f084225d00"
    description: "Three sample essays"
  - dest: "assets/trees.mrg"
    checksum: "f84c24882a746c0173dde32ef7683ef1"
    description: "Two sample documents of trees"
  - dest: "assets/class.csv"
    checksum: "9b3c806118a206d1ec1cf2844558377a"
    description: "Model-written school essays with model-labelled ratings"

workflows:
  quick: [train, evaluate, package]
  rater: [train-rater, assemble-rater]
  weights: [fetch-weights, prose, label, encoder, dependents, reader]
  quality: [fetch-quality, measure-quality, measure-generated]
  speed: [fetch-speed, measure-speed]
  replicate: [fetch-replication, measure-replication]

commands:
  - name: train
    help: "Adapt the models to vars.train, keeping the step that does best on vars.dev"
    script:
      - "python -m spacy train '${vars.config}' --paths.train '${vars.train}' --paths.dev '${vars.dev}' --output training/domain"
    # Without the slashes, variables that stand side by side in a list are joined into one.
    deps: ["${vars.config}/", "${vars.train}/", "${vars.dev}/"]
    outputs: ["training/domain/model-best"]

  - name: evaluate
    help: "Measure how often the adapted pipeline prefers the texts of vars.dev to their shuffles"
    script:
      - "python -m spacy_coherence docbin '${vars.dev}' --output training/dev.spacy"
      - "python -m spacy evaluate training/domain/model-best training/dev.spacy --per-component --output metrics/domain.json"
    deps: ["training/domain/model-best", "${vars.dev}"]
    outputs: ["metrics/domain.json"]

  - name: package
    help: "Build an installable wheel of the adapted pipeline"
    script:
      - "python -m spacy package training/domain/model-best packages --name ${vars.name} --version ${vars.version} --build wheel --force"
    deps: ["training/domain/model-best"]
    outputs: ["packages/en_${vars.name}-${vars.version}/dist"]

  - name: train-rater
    help: "Learn the rating scale of vars.ratings, and print its cross-validated accuracy"
    script:
      - "python -m spacy_coherence train rater '${vars.ratings}' --text-column '${vars.text_column}' --rating-column '${vars.rating_column}' --output training/rater"
    deps: ["${vars.ratings}"]
    outputs: ["training/rater"]

  - name: assemble-rater
    help: "Save a pipeline that gives doc._.coherence_rating"
    script:
      - "python -m spacy assemble configs/bundled.cfg training/rating --paths.rater training/rater"
    deps: ["configs/bundled.cfg", "training/rater"]
    outputs: ["training/rating"]

  - name: fetch-weights
    help: "Get and check the corpora behind the bundled weights"
    script: ["python -m scripts.corpora weights '${vars.corpora}' --local '${vars.local}'"]
    deps: ["scripts/corpora.json"]
    outputs: ["${vars.corpora}/oanc"]

  - name: prose
    help: "Split the corpora into sentences"
    script: ["python -m scripts.weights prose '${vars.corpora}' '${vars.work}'"]
    deps: ["scripts/corpora.json"]
    outputs: ["${vars.work}/prose"]

  - name: label
    help: "Parse part of the prose with a new teacher (resumable), or for a warm start with the bundled parser"
    script: ["python -m scripts.weights label '${vars.corpora}' '${vars.work}' ${vars.start}"]
    deps: ["${vars.work}/prose"]
    outputs: ["${vars.work}/silver"]

  - name: encoder
    help: "Train and export the encoder (resumable); set vars.start to --warm-start to go on from the bundled one"
    script: ["python -m scripts.weights encoder '${vars.corpora}' '${vars.work}' --steps ${vars.steps} ${vars.start}"]
    deps: ["${vars.work}/prose", "${vars.work}/silver"]
    outputs: ["spacy_coherence/data/neural/encoder"]

  - name: dependents
    help: "Rebuild every other bundled model, calibration and threshold"
    script: ["python -m scripts.weights dependents '${vars.corpora}' '${vars.work}'"]
    deps: ["spacy_coherence/data/neural/encoder", "${vars.work}/silver"]
    outputs: ["spacy_coherence/data/assessment"]

  - name: reader
    help: "Train, export and calibrate the reader (resumable); vars.start is as for the encoder"
    script: ["python -m scripts.weights reader '${vars.corpora}' '${vars.work}' --steps ${vars.reader_steps} ${vars.start}"]
    deps: ["assets/judged", "scripts/weights/reader.py"]
    outputs: ["spacy_coherence/data/reader"]

  - name: fetch-quality
    help: "Get and check the corpora that the quality figures are measured on"
    script: ["python -m scripts.corpora quality '${vars.corpora}' --local '${vars.local}'"]
    deps: ["scripts/corpora.json"]
    outputs: ["${vars.corpora}/ellipse"]

  - name: measure-quality
    help: "Measure the figures of docs/model-card.md"
    script: ["python -m benchmarks.quality '${vars.corpora}' metrics/quality.json", "python -m benchmarks.coreference '${vars.corpora}'"]
    deps: ["spacy_coherence/data", "benchmarks/quality"]
    outputs: ["metrics/quality.json"]

  - name: measure-indices
    help: "Print the tables of docs/indices.md"
    script:
      - "python -m scripts.corpora indices '${vars.corpora}' --local '${vars.local}'"
      - "python -m benchmarks.taaco '${vars.corpora}'"

  - name: measure-generated
    help: "Print the tables of docs/generated.md"
    script: ["python -m benchmarks.generated '${vars.corpora}'"]

  - name: fetch-speed
    help: "Get and check the texts that are timed"
    script: ["python -m scripts.corpora speed '${vars.corpora}' --local '${vars.local}'"]

  - name: measure-speed
    help: "Print the tables of docs/speed.md, and draw its chart"
    script: ["python -m benchmarks.speed '${vars.corpora}'"]

  - name: fetch-replication
    help: "Get and check the papers' corpora"
    script: ["python -m scripts.corpora replication '${vars.corpora}' --local '${vars.local}'"]
    deps: ["scripts/corpora.json"]
    outputs: ["${vars.corpora}/barzilay_lapata"]

  - name: measure-replication
    help: "Write the table in docs/replication.md, and print that of docs/choosing.md"
    script:
      - "python -m benchmarks.replication '${vars.corpora}' training/replication docs/replication.md"
      - "python -m benchmarks.choice '${vars.corpora}' training/replication"
    deps: ["spacy_coherence/data", "benchmarks/replication"]
    outputs: ["docs/replication.md"]
