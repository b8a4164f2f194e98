export default {
  main: ["index", "care/pruning", { type: "doc", id: "care/watering" }],
};
