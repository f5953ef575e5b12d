models:
  arm: {source: arm.dae}
entities:
  - name: arm
    model: arm
    animation: {clip: wave, speed: 2, fade: 0.05}
    children:
      - {name: glove, box: 0.3, bone: hand}
