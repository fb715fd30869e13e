mode: null  # online if a key is set, otherwise offline
project: ${oc.env:WANDB_PROJECT,qraq}
entity: null
group: null  # in a sweep, its folder
name: null

wandb:  # add any argument of wandb.init, such as +logger.wandb.tags=[a,b]
  _target_: qraq.training.loggers.Wandb
  mode: ${..mode}
  project: ${..project}
  entity: ${..entity}
  group: ${..group}
  name: ${..name}
