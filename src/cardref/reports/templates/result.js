
/** Draws a result, as `Summary.picture` gives it, and saves it as a picture. */
function saveResult({ headline, about, columns, players }) {
  const [width, margin, rowHeight] = [1080, 70, 90];
  const canvas = Object.assign(document.createElement("canvas"), {
    width,
    height: 440 + rowHeight * players.length,
  });
  const pen = canvas.getContext("2d");

  /** The words shrink until they fit their room. */
  function write(words, x, y, { size, room = width - 2 * margin, colour = "#fff", align = "left" }) {
    const font = (pixels) => `600 ${pixels}px system-ui, sans-serif`;
    pen.font = font(size);
    pen.font = font(size * Math.min(room / pen.measureText(words).width, 1));
    Object.assign(pen, { fillStyle: colour, textAlign: align });
    pen.fillText(words, x, y);
  }

  pen.fillStyle = "#17563a";
  pen.fillRect(0, 0, width, canvas.height);
  const faint = { size: 30, colour: "#c5e3d2" };
  const columnAt = (number) => 690 + 240 * number;
  write(about, margin, 90, faint);
  write(headline, margin, 190, { size: 84, colour: "#ffd54a" });
  columns.forEach((title, n) => write(title, columnAt(n), 290, { ...faint, room: 280, align: "center" }));
  players.forEach(([name, ...figures], row) => {
    const y = 370 + rowHeight * row;
    write(name, margin, y, { size: 56, room: 480 });
    figures.forEach((figure, n) => write(figure, columnAt(n), y, { size: 56, align: "center" }));
  });
  write(tr("table.signature"), margin, canvas.height - 44, faint);

  const link = { href: canvas.toDataURL("image/png"), download: "cardref-result.png" };
  Object.assign(document.createElement("a"), link).click();
}
