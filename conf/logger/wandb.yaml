enabled: true
mode: null  # online if a key is set, otherwise offline
project: ${oc.env:WANDB_PROJECT,qraq}
entity: null
group: null  # in a sweep, its folder
name: null
