# The keys and their defaults are in segmenter/pipeline/schema.py, and docs/config.md describes them.
# `model` follows the groups whose defaults it may change.
defaults:
  - schema
  - _self_
  - data: sample
  - base: uniform
  - init: random
  - sampler: pointwise
  - anneal: constant
  - decode: last
  - model: dp
  - experiment: null
  - override hydra/launcher: joblib
  - override hydra/hydra_logging: disabled
  - override hydra/job_logging: disabled

hydra:
  job:
    name: segmenter
    chdir: false
  output_subdir: ${hydra_subfolder:${hydra.runtime.output_dir}}
  run:
    dir: outputs/${now:%Y-%m-%d_%H-%M-%S_%f}
  sweep:
    dir: multirun_outputs/${now:%Y-%m-%d_%H-%M-%S_%f}
  callbacks:
    sweep:
      _target_: segmenter.pipeline.sweep.launcher.UseSweepLauncher
  help:
    template: |-
      Finds the words in text without spaces, glosses them, and tags parts of speech.

      Usage: segmenter [-m] [GROUP=OPTION | KEY=VALUE]...    (in a checkout: python run.py ...)

        experiment=universal data=file data.path=my.txt   the most accurate segmenter, on your text
        -m model.gamma=0.1,0.5 anneal=linear           a sweep, in parallel
        -m experiment=tp,dibs,default,universal        a table that compares methods
        model=adaptor model.grammar=colloc decode=mbr  an adaptor grammar, by name or from a file
        model=glosser data=file data.path=texts/       gloss the rest of a linguist's texts
        model=trigram decode=mbr iterations=1000       tagging
        mode=stats data=brent                          describe a corpus
        mode=apply model_path=RUN/model.npz data=file data.path=new.txt
        mode=evaluate predicted=out.txt data=brent     score any tool's output
        revise=RUN supervision.sentences=FILE          give a finished run more corrections
        resume=RUN                                     continue a run or sweep that was stopped
        resume=RUN iterations=1000                     go on to 1,000 in all, even if it had finished
        repeat=MLFLOW_RUN_ID                           run it again, from its record
        --correct RUN                                  correct or gloss in the browser
        --publish TEXTS OUT                            a dictionary, interlinear texts and CLDF
        --project TEXTS [save | merge OTHER]           your work: its state, saving and merging
        --knowledge RUN                                list what a run has been told
        --cut RUN/model.npz [FILE...]                  a filter, to standard output
        --ui                                           compare runs in the MLflow UI
        --compile                                      compile every kernel now, on all cores
        --learn-weights FOLDER FILE                    train model=cues again, on spaced texts
        --cfg job                                      every key and its value

      Groups (docs/studies.md describes the experiments that are sweeps):
      $APP_CONFIG_GROUPS
