/** A message of the engine, with what it puts in backticks set as code. */
export function Prose({ text }: { text: string }) {
  return (
    <>
      {text.split(/`([^`]+)`/).map((piece, index) =>
        index % 2 === 0 ? (
          piece
        ) : (
          <code key={index} class="inline">
            {piece}
          </code>
        ),
      )}
    </>
  );
}
