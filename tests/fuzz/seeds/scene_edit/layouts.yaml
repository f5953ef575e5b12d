# A comment.
models: {a: crate.obj}
entities:
  - {name: a, model: a, position: &p [1, 2, 3]}  # é
  - name: b
    parent: a
    position:
      - 1
      - 2
      - 3
    body:
    data: {note: "x, y"}
    children: [{name: c, position: *p}]
    actions:
    - {on: contact, with: a, target: b, remove: true}
  - &d {name: d, box: 1}
  - {<<: *d, name: e}
