-- The matrices that place the parts of a model.

local matrices = {}

matrices.IDENTITY = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }

---The product of two 4x4 matrices, which are stored column by column.
---@param a number[]
---@param b number[]
---@return number[]
function matrices.multiply(a, b)
  local product = {}
  for column = 0, 12, 4 do
    for row = 1, 4 do
      product[column + row] = a[row] * b[column + 1]
        + a[row + 4] * b[column + 2]
        + a[row + 8] * b[column + 3]
        + a[row + 12] * b[column + 4]
    end
  end
  return product
end

return matrices
