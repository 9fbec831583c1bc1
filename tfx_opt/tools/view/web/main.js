// Starts the page.

Object.assign(state, readAddress(), { selected: null });
setUpHeader();
raiseSheet(Boolean(DATA.tables));
showHeader();
buildScene();
aimAtStart();
followAddress();
prepareNeighbours();

listenToPointers();
listenToSearch();
listenToPanel();
addEventListener("keydown", onKey);
addEventListener("popstate", followAddress);
new ResizeObserver(() => show()).observe(canvas);
