(async () => {
  const packed = new Blob([bytesOf(byId("data").textContent)]).stream();
  data = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
  source.start();
  startList();
  startOverview();
  addEventListener("click", followLinks);
  addEventListener("popstate", show);
  show();
})();
